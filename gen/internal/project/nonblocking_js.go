package project

// A browser has no pipes to wait for.
const nonBlocking = 0
