export { CallwardError, InputError, PolicyError, Stopped, Withheld } from "./errors.js";
export { guard, type GuardOptions } from "./guard.js";
export { type CallOptions, Monitor, type MonitorOptions, type ResultOptions } from "./monitor.js";
export { Policy } from "./policy.js";
export type { Reply } from "./reply.js";
export type * from "./types.js";
