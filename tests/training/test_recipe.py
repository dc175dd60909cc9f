import pytest

from hf_tabqa import TabQAError
from hf_tabqa.training.recipe import read_recipe
from tests.samples import ROOT


def test_options_override_the_recipe(tmp_path):
    (tmp_path / "r.yaml").write_text(
        "learning_rate: 1e-4\nsave_strategy: no\nlora_rank: 8\nsave_difference: yes"
    )
    recipe, args = read_recipe(tmp_path / "r.yaml", ["--lora_rank", "2"])
    assert (recipe.lora_rank, recipe.save_difference, args.learning_rate, args.save_strategy) == (
        2,
        True,
        1e-4,
        "no",
    )


def test_the_default_recipe_names_the_shipped_backbone(answerer):
    recipe, _ = read_recipe(ROOT / "recipes" / "finqa.yaml")
    config = answerer.model.config
    assert (recipe.backbone, recipe.backbone_revision) == (config.backbone, config.backbone_revision)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rat: 1", "unknown setting 'learning_rat'"),
        ("seed: many", "invalid int"),
        ("generation_weight: 2", "generation_weight must"),
        ("- a", "name: value"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_bad_recipe_names_its_fault(tmp_path, text, cause):
    (tmp_path / "r.yaml").write_text(text)
    with pytest.raises(TabQAError, match=cause):
        read_recipe(tmp_path / "r.yaml")


@pytest.mark.parametrize("path", sorted((ROOT / "recipes" / "gpu").iterdir()), ids=lambda path: path.stem)
def test_the_gpu_recipes_can_be_read(path):
    recipe, args = read_recipe(path)
    assert path.stem in recipe.backbone and args.output_dir == f"runs/{path.stem}"
