// oidc-provider on loopback, with one client. Prints its issuer.
// Usage: node oidc.js CLIENT_ID CLIENT_SECRET REDIRECT_URI
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import Provider from "oidc-provider";

const [clientId, clientSecret, redirectUri] = process.argv.slice(2);

// By subject, which is also what one types to log in.
const PEOPLE = {
  s1: { name: "Sample Ada", email: "ada@campus.example", email_verified: true },
  s2: { name: "Sample Impostor", email: "bob@campus.example", email_verified: false },
  s3: { name: "Sample Heir", email: "ada@campus.example", email_verified: true },
  s4: { name: "Sample Zoé", email: "zoe@campus.example", email_verified: true },
};

// The package's own pages load a font from another host.
const LOGIN_PAGE = `<!doctype html><title>Campus</title><form method="post">
  <input name="username"><input name="password" type="password">
  <button>Log in</button><button name="cancel" value="yes">Cancel</button></form>`;

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://localhost:${server.address().port}`;

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [{ client_id: clientId, client_secret: clientSecret, redirect_uris: [redirectUri] }],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  claims: { profile: ["name"], email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...PEOPLE[sub] }) }),
  renderError: (context, error) => (context.body = error),
});

async function interact(request, response) {
  if (request.method === "GET") {
    return response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
  }
  const form = new URLSearchParams(await text(request));
  if (form.has("cancel")) {
    return provider.interactionFinished(request, response, { error: "access_denied" });
  }
  const accountId = form.get("username");
  const grant = new provider.Grant({ accountId, clientId });
  grant.addOIDCScope("openid profile email");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const protocol = provider.callback();
server.on("request", (request, response) =>
  (request.url.startsWith("/interaction/") ? interact : protocol)(request, response),
);
console.log(issuer);
