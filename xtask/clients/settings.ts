import assert from "node:assert/strict";

/** A variable that `cargo xtask` sets. */
export function setting(name: string): string {
  const value = process.env[name];
  assert.ok(value, `${name} is not set`);
  return value;
}
