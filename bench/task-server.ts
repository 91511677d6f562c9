// Serves the tools of the conformance suite's task scenarios, for bench/conformance.ts, and prints its URL.
import { listenOnLoopback } from '../src/demo/loopback.js';
import { taskServer } from '../test/support/task-server.js';

console.log(`${(await listenOnLoopback(taskServer())).origin}/mcp`);
