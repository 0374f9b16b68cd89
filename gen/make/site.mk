.PHONY: test-browser

site/test/node_modules/.package-lock.json: site/test/package-lock.json
	cd site/test && npm ci --ignore-scripts --no-audit --no-fund

# Needs Node 20 or later, and Chromium: on PATH, or named by CHROMIUM.
test-browser: build site/test/node_modules/.package-lock.json
	cd site/test && node --test --test-concurrency=1 --test-reporter=spec *.test.js
