// A list of tasks, a cancellation and a notice of a task are not judged. So where rules guard a server's results, these
// hold none of its words. A client gets those by asking for the task.
import type { Fields } from '../connector/messages.js';

const BARE = /^(?:resultType|taskId|status|createdAt|lastUpdatedAt|ttl|ttlMs|pollInterval|pollIntervalMs)$/;

export const bareState = (task: Fields): Fields =>
  Object.fromEntries(Object.entries(task).filter(([field]) => BARE.test(field)));
