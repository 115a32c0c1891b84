"""The harness behind the end-to-end tests and the benchmarks. See docs/testing.md."""
