"""What an audit found, for people and for programs: terminal lines, JSON, SARIF and a page."""
