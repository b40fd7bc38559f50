use super::*;
use crate::{
    Rule,
    rule::{Counts, Family, Neighbourhood, named, table::Table},
};

fn life_like(counts: Counts) -> TableRule {
    TableRule::totalistic(counts, Neighbourhood::Moore, 2)
}

fn table_of(circuit: &Circuit) -> Table {
    let mut tables = Vec::new();
    decision::extend_tables(&circuit.nodes, &mut tables);
    tables[circuit.outputs[0]][1]
}

#[test]
fn every_life_like_rule_gets_a_right_circuit_of_at_most_30_gates() {
    let mut most = 0;
    let mut total = 0;
    for bits in 0..1u32 << 18 {
        let rule = life_like(Counts::from_bits(bits));
        let circuit = Circuit::new(&rule);
        assert_eq!(table_of(&circuit), rule.table, "{rule}");
        most = most.max(circuit.gates());
        total += circuit.gates();
    }
    println!("at most {most} gates, {:.1} on average", total as f64 / f64::from(1 << 18));
    assert!(most <= 30, "{most} gates");
}

#[test]
fn life_takes_19_gates_or_8_functions_of_three_inputs() {
    assert_eq!(Circuit::new(&life_like(Counts::LIFE)).gates(), 19);
    let circuit = Circuit::for_logic(&life_like(Counts::LIFE), Logic::ThreeInput);
    assert_eq!(circuit.fused().functions(), 8);
    assert_eq!(table_of(&circuit), life_like(Counts::LIFE).table);
}

#[test]
fn life_like_rules_get_right_circuits_of_at_most_12_functions_of_three_inputs() {
    let mut random = fastrand::Rng::with_seed(1);
    let plain = [0, 0x1ff, 0x1ff << 9, 0x3ffff, 0xaa | 0x155 << 9];
    let mut rules_by_cost = [0; 20];
    for bits in plain.into_iter().chain((0..60).map(|_| random.u32(..1 << 18))) {
        let rule = life_like(Counts::from_bits(bits));
        let circuit = Circuit::for_logic(&rule, Logic::ThreeInput);
        assert_eq!(table_of(&circuit), rule.table, "{rule}");
        rules_by_cost[circuit.fused().functions()] += 1;
    }
    assert_eq!(rules_by_cost[13..], [0; 7], "{rules_by_cost:?}");
}

#[test]
fn any_table_gets_a_right_circuit() {
    let mut random = fastrand::Rng::with_seed(1);
    for density in [0.0, 0.01, 0.1, 0.5, 0.5, 0.95, 1.0] {
        let table = Table::from_fn(|_| random.f64() < density);
        assert_eq!(table_of(&decision::synthesise(table)), table);
        assert_eq!(table_of(&rewiring::synthesise(table)), table);
    }
}

#[test]
fn rewiring_keeps_an_isotropic_rule_and_saves_gates() {
    for rule in ["tlife", "B2ce3-ak4ij/S1c23-q4nt", "B2-a3i/S23-q4z", "B24/S35H"] {
        let rule = *rule.parse::<Rule>().unwrap().table().unwrap();
        let circuit = Circuit::for_logic(&rule, Logic::FewestTwoInput);
        assert_eq!(table_of(&circuit), rule.table, "{rule}");
        assert!(circuit.gates() < Circuit::new(&rule).gates(), "{rule}");
    }
}

#[test]
fn named_rules_stay_under_four_times_the_cost_of_life() {
    for named in named::RULES {
        let Family::Table(rule) = *named.notation.parse::<Rule>().unwrap().family() else { continue };
        let circuit = Circuit::new(&rule);
        println!("{:20} {} gates, {} functions", named.name, circuit.gates(), circuit.fused().functions());
        assert!(circuit.gates() < 4 * 19, "{}", named.name);
    }
}
