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
  "DB_PASS=SECRET secret_key_base=SECRET rails s",
  "gpg --passphrase SECRET -d a.gpg",
  "aws configure set aws_secret_access_key SECRET",
  "npm config set //registry.example.com/:_authToken SECRET",
  "gh secret set DEPLOY --body 'SECRET'",
  "echo 'SECRET' | docker login -u me --password-stdin",
  "curl -H 'Cookie: id=SECRET' -H 'X-Api-Key: SECRET' --oauth2 'Bearer SECRET12'",
  `echo AKIA${"SECRET".padEnd(16, "0")} sk-${"SECRET".repeat(4)} eyJSECRET12.eyJSECRET`,
  "mysql -uroot -pSECRET",
  `echo ghp_${"SECRET".repeat(6)}`,
  "-----BEGIN RSA PRIVATE KEY-----\nSECRET\n-----END RSA PRIVATE KEY-----",
])("redact hides the secret in %j", (text) => {
  expect(redact(text)).not.toContain("SECRET");
});

test.for([
  "git push -u origin main",
  "BYPASS=1 make && git config user.name Someone && echo done | tee log",
  "git@example.com:team/repo.git",
  "https://example.com/@scope/package",
  "mkdir -p src/token && grep -r password src",
])("redact leaves %j alone", (text) => {
  expect(redact(text)).toBe(text);
});
