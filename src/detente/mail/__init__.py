"""Playing by mail. It translates between messages and the host, and holds no rules. See docs/mail.md."""
