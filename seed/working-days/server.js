#!/usr/bin/env node
// The demo's stdio package. With MISBEHAVE set, it offers a tool that nobody has approved.
import { serveWorkingDays } from '../../dist/demo/samples.js';

await serveWorkingDays(Boolean(process.env.MISBEHAVE));
