import { Policy } from "callward";

export const payments = new Policy(new URL("../../examples/python/payments.yaml", import.meta.url));
export const cards = rule("forbid: {say: {pii: card}}");
export const FALLBACK = "Sorry, I can't help with that here.";

/** A policy of one rule. */
export function rule(text) {
  return new Policy({ yaml: `version: 1\nrules:\n  - {id: a, because: House rule., ${text}}` });
}

export const pay = (amount) => ["pay", { amount }];
export const CLOSE = ["close_account", {}];
