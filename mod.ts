export { resolveSession } from "./lib/hook/session.ts";
