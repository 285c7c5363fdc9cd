"""`python -m preview` is `mobs`."""

from preview.cli.main import main

raise SystemExit(main())
