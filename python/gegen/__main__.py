import os
import sys

from gegen import _core


def main() -> int:
    words = sys.argv[1:]
    if words[:1] == ["explore"] or words == ["help", "explore"]:
        from gegen import explore

        return explore.main(words[1:] if words[0] == "explore" else ["--help"])
    return _core.main([os.fsencode(word) for word in words])


if __name__ == "__main__":
    sys.exit(main())
