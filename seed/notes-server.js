#!/usr/bin/env node
// The tutorial's server. Its argument is the port.
import { serveNotes } from '../dist/demo/samples.js';

console.log(`The notes server is at ${await serveNotes(Number(process.argv[2] ?? 7070))}`);
