import { expect, test } from "vitest";
import { redact } from "../../lib/base/redact.ts";

test.for([
  "git remote set-url origin https://me:SECRET@example.com/a.git",
  "https://SECRET@example.com/a.git",
  "psql postgres://app:p@SECRET@db/app",
  "API_KEY=SECRET make",
  "export DB_PASSWORD='two SECRET'",
  "tool --access-token SECRET",
  `curl -H "Authorization: Basic SECRET" -u me:SECRET 'https://example.com/?sig=SECRET&a=1'`,
  `curl -d '{"client_secret": "SECRET"}'`,
  "mysql -uroot -pSECRET",
  `echo ghp_${"SECRET".repeat(6)}`,
  "-----BEGIN RSA PRIVATE KEY-----\nSECRET\n-----END RSA PRIVATE KEY-----",
])("redact hides the secret in %j", (text) => {
  expect(redact(text)).not.toContain("SECRET");
});

test.for([
  "git push -u origin main",
  "git@example.com:team/repo.git",
  "https://example.com/@scope/package",
  "mkdir -p src/token && grep -r password src",
])("redact leaves %j alone", (text) => {
  expect(redact(text)).toBe(text);
});
