import gc
import os


def pytest_configure():
    # No test uses TLS, and each new client would load all of the system's certificates.
    os.environ.pop("SSL_CERT_FILE", None)
    os.environ["SSL_CERT_DIR"] = os.devnull
    # The SDKs' thousands of classes make each collection slow.
    gc.set_threshold(50_000)
