.PHONY: lint-js test-browser test-docusaurus

site/node_modules/.package-lock.json: site/package-lock.json
	cd site && npm ci --ignore-scripts --no-audit --no-fund

# Needs Node 20 or later.
lint-js: site/node_modules/.package-lock.json
	cd site && npx eslint . && npx tsc -p . && npx tsc -p tsconfig.worker.json && npx tsc -p test && npx tsc -p docusaurus

# Also needs Chromium and Firefox: on PATH, or named by CHROMIUM and FIREFOX.
test-browser: build wasm site/node_modules/.package-lock.json
	cd site/test && node --test --test-concurrency=1 --test-reporter=spec *.test.js
	cd site/test && TEST_BROWSER=firefox node --test --test-concurrency=1 --test-reporter=spec playground.test.js released.test.js serve.test.js

site/docusaurus/test/node_modules/.package-lock.json: site/docusaurus/test/package-lock.json
	cd site/docusaurus/test && npm ci --ignore-scripts --no-audit --no-fund

# Builds a Docusaurus site with the packed plugin. It needs Node and Chromium.
test-docusaurus: build wasm site/node_modules/.package-lock.json site/docusaurus/test/node_modules/.package-lock.json
	cd site/docusaurus/test && node --test --test-reporter=spec *.test.js
