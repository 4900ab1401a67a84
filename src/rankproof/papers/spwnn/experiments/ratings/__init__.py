"""The splits and the training behind Table 3."""
