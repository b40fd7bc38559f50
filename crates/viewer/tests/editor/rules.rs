//! History and rule tables in the editor.

use teralife_core::{Bounds, Edges, EngineKind};
use teralife_sim::DEFAULT_BUDGET;
use teralife_testing::{cells_on, factory};
use teralife_viewer::editor::{Command::*, Effect};

use crate::user::{User, rule};

#[test]
fn history_shows_an_envelope_and_turning_it_off_keeps_the_living() {
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut user = User::with(factory(kind), "300", DEFAULT_BUDGET);
        user.does([ToggleHistory]).pastes("x = 3, y = 1, rule = LifeHistory\nACE!", 0, 0).does([StepOne]);
        let states = |user: &User| cells_on(user.0.simulation.cells()).iter().map(|cell| cell.2).max();
        assert_eq!((user.cells().len(), states(&user)), (5, Some(4)));
        assert_eq!(user.does([ToggleHistory]).0.effects, [Effect::WouldCutOff(ToggleHistory, 1)]);
        user.confirms(ToggleHistory);
        assert_eq!((user.cells().len(), states(&user)), (3, Some(1)));
        assert_eq!(user.does([Undo]).cells().len(), 5);
    }
    let refusal = User::new("9").does([rule("/2/3")]).attempt(ToggleHistory).unwrap_err();
    assert!(refusal.to_string().contains("two states"));
}

#[test]
fn a_super_pattern_pasted_onto_life_keeps_its_live_cells() {
    let mut user = User::new("20");
    assert_eq!(user.pastes("x = 4, y = 1, rule = LifeSuper\nAIMJ!", 0, 0).cells().len(), 3);
}

#[test]
fn a_pasted_table_is_offered_and_once_installed_is_run() {
    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::new("20");
    user.pastes("o!", 0, 0).does([Paste(format!("Try this:\n{table}"))]);
    assert_eq!(user.0.effects, [Effect::OfferRule { name: "Fade".into(), file: table.into() }]);
    assert!(user.attempt(InstallRule(table.replace("Fade", "../Fade"), folder.path().into())).is_err());
    user.does([InstallRule(table.into(), folder.path().into()), StepOne]);
    assert_eq!(std::fs::read_to_string(folder.path().join("Fade.rule")).unwrap(), table);
    assert_eq!(cells_on(user.0.simulation.cells()), [(0, 0, 2)]);
}

#[test]
fn a_resize_a_paste_or_a_rule_that_would_cut_off_cells_is_asked_about_first() {
    let at_edge = Place(teralife_core::Coord::new(9, 0));
    let smaller_torus = SetRule("/2/3".parse().unwrap(), teralife_core::rule::Suffix::of_rule(":T3,3").unwrap());
    for (command, cut, left) in
        [(Resize("3".parse().unwrap()), 2, 3), (smaller_torus, 2, 3), (rule("Life"), 1, 4), (at_edge, 1, 7)]
    {
        let mut user = User::new("20");
        user.does([rule("/2/3")]).pastes("x = 5, y = 1, rule = /2/3\n4AB!", 0, 0).does([Paste("3o!".into())]);
        let before = user.digest();
        assert_eq!(user.does([command.clone()]).0.effects, [Effect::WouldCutOff(command.clone(), cut)]);
        assert_eq!(user.digest(), before);
        assert_eq!(user.confirms(command).cells().len(), left);
    }
}

#[test]
fn advancing_the_outside_of_a_selection_makes_room_for_a_range_rule() {
    let mut user = User::new("9");
    user.does([New("8".parse().unwrap(), Edges::Grow.into()), rule("R5,C0,S0,B1")]).pastes("o!", 2, 2);
    user.does([Select(Some(Bounds { x: 0, y: 0, width: 1, height: 1 })), AdvanceOutside]);
    assert_eq!(user.cells().len(), 121);
}
