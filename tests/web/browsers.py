import pytest

in_firefox_too = pytest.mark.parametrize("browser", ["uncached", "firefox"], indirect=True)


def forgive_failed_requests(page):
    page.errors[:] = [error for error in page.errors if "Failed to load resource" not in str(error)]
