"""Tests on other browsers, Windows Python and fresh installs. They run only when named: `make test-platforms`."""
