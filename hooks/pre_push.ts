import type { Hook } from "../lib/hook/call.ts";

const hook: Hook = () => Promise.resolve();

export default hook;
