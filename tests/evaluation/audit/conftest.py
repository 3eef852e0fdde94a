import pytest
from clinic_audits import VISITS, audit


@pytest.fixture(scope="session")
def whole():
    return audit(groups=VISITS["patient"], by=VISITS["sex"])
