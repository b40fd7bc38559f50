use super::*;
use crate::rule::{Table, named};

fn table_of(circuit: &Circuit) -> Table {
    let mut tables = Vec::new();
    decision::extend_tables(&circuit.nodes, &mut tables);
    tables[circuit.outputs[0]][1]
}

#[test]
fn every_life_like_rule_gets_a_right_circuit_of_at_most_30_gates() {
    let (mut most, mut total) = (0, 0);
    for bits in 0..1u32 << 18 {
        let rule = Rule::life_like(bits);
        let circuit = Circuit::new(&rule);
        assert_eq!(table_of(&circuit), rule.table(), "{rule}");
        (most, total) = (most.max(circuit.gates()), total + circuit.gates());
    }
    println!("at most {most} gates, {:.1} on average", total as f64 / f64::from(1 << 18));
    assert!(most <= 30, "{most} gates");
}

#[test]
fn life_takes_19_gates_or_10_functions_of_three_inputs() {
    let circuit = Circuit::new(&Rule::default());
    assert_eq!((circuit.gates(), circuit.fused().functions()), (19, 10));
}

#[test]
fn any_table_gets_a_right_circuit() {
    let mut random = fastrand::Rng::with_seed(1);
    for density in [0.0, 0.01, 0.1, 0.5, 0.5, 0.95, 1.0] {
        let table = Table::from_fn(|_| random.f64() < density);
        assert_eq!(table_of(&decision::synthesise(table)), table);
    }
}

#[test]
fn named_rules_stay_under_four_times_the_cost_of_life() {
    for named in named::RULES {
        let circuit = Circuit::new(&named.notation.parse().unwrap());
        println!("{:20} {} gates, {} functions", named.name, circuit.gates(), circuit.fused().functions());
        assert!(circuit.gates() < 4 * 19, "{}", named.name);
    }
}
