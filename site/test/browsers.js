// Starts the system's own Chromium, or its Firefox if TEST_BROWSER says so.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";

import { chromium, firefox } from "playwright-core";

const chosen = process.env.TEST_BROWSER ?? "chromium";
assert.ok(["chromium", "firefox"].includes(chosen), "TEST_BROWSER must be chromium or firefox");
export const isFirefox = chosen === "firefox";

/** Beside Playwright's own preferences, these keep Firefox from calling any server by itself. */
const quietFirefox = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "app.update.enabled": false,
  "browser.newtab.preload": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "browser.topsites.contile.enabled": false,
  "browser.urlbar.merino.endpointURL": "",
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.url": "",
  "messaging-system.rsexperimentloader.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.prefetch-next": false,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

/**
 * @param {string} variable
 * @param {string[]} names
 */
function findProgram(variable, ...names) {
  const onPath = names.flatMap((name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name)));
  const program = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(program, `install ${names[0]}, or set ${variable} to its path`);
  return program;
}

export function launch() {
  if (!isFirefox) {
    const executablePath = findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome");
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"] });
  }
  return firefox.launch({
    // This channel speaks WebDriver BiDi, and so needs no patched build.
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", "firefox", "firefox-esr"),
    // Playwright cannot follow a page into the back-forward cache, and turns Chromium's off itself.
    firefoxUserPrefs: { ...quietFirefox, "browser.sessionhistory.max_total_viewers": 0 },
    // A release of Firefox ignores services.settings.server without this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}
