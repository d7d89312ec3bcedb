import pytest


@pytest.fixture
def duellists(fifth_edition_campaign):
    """Add the party's Cy, with a cutlass, and Bo with AC 14, on two ships."""
    fifth_edition_campaign.run_commands(
        'ship add "Black Gull" --party',
        'ship add "Sea Wren"',
        "engine add gull ballista",
        "setting --order free",
        "person add gull Cy --hp 60 --ac 14 --weapon 'cutlass 1d8+3' --attack 5",
        "person add wren Bo --hp 60 --ac 14",
    )
    return fifth_edition_campaign
