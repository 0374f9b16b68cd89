.PHONY: lint-js test-browser

site/node_modules/.package-lock.json: site/package-lock.json
	cd site && npm ci --ignore-scripts --no-audit --no-fund

# Needs Node 20 or later.
lint-js: site/node_modules/.package-lock.json
	cd site && npx eslint . && npx tsc -p . && npx tsc -p test

# Also needs Chromium: on PATH, or named by CHROMIUM.
test-browser: build site/node_modules/.package-lock.json
	cd site/test && node --test --test-concurrency=1 --test-reporter=spec *.test.js
