"""``python -m rankproof``."""

import os
import sys

if __name__ == "__main__":
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]  # `-m` puts the working folder first, where any file could pose as a library

    from .cli import main

    main()
