import pandas as pd
import pytest

from recipe import api


@pytest.fixture
def validate(tmp_path):
    """Designs a spec from answers, saves a table and validates one on the other."""

    def run(answers, table, y="y", loss=None, **options):
        api.new(answers, loss).save(tmp_path / "spec.yaml", overwrite=True)
        pd.DataFrame(table).to_csv(tmp_path / "data.csv", index=False)
        return api.validate(tmp_path / "spec.yaml", tmp_path / "data.csv", y, **options)

    return run
