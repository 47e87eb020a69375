"""The shipped rulesets, heists and party, as TOML."""
