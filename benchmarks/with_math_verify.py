"""The baseline: math-verify compares each pair of sides in a JSON file."""

import json
import logging
import sys
from pathlib import Path

from math_verify import parse, verify

logging.disable()
pairs = json.loads(Path(sys.argv[1]).read_text())
agreed = sum(verify(parse(f"${left}$"), parse(f"${right}$")) for left, right in pairs)
print(f"{agreed} of {len(pairs)} pairs agree")
