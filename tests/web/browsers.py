import pytest

in_firefox_too = pytest.mark.parametrize("browser", ["uncached", "firefox"], indirect=True)
