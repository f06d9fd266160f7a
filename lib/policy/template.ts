/** A first policy. It restricts little, so that committing it as it is stops no ordinary work. */
export const TEMPLATE =
  `# What agents may do in this repository. It applies once it is on the default branch.
# Check an edit with 'byline policy check'.

# Set to observe to record findings and stop nothing.
mode: enforce

agent:
  deny: [] # such as "terraform destroy"
  ask: [] # such as "npm publish"
  protected_branches: [] # such as main
  files_deny: [".env"]

# Paths, as in .gitignore.
scope:
  allow: [] # such as "src/**"; empty means any path
  deny: [] # such as ".github/**"
  approval: [] # such as "migrations/**"

# Whose 'byline approve' counts. Every later change to this file needs one, so list someone now.
signers: [] # such as "ops@example.com ssh-ed25519 AAAA..."

# These run only in a repository that is listed in byline.trust.
checks: {} # such as { test: "npm test" }
`;
