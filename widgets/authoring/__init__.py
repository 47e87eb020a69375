"""Rolling and editing heists, and editing and comparing rulesets."""
