// Empties the page of a tile of a soup that has ended, and frees it.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    let tile = take_job(item(id, workgroups));
    if tile == NONE { return; }
    let page = atomicExchange(&slots[slot].table[tile], 0u) & PAGE_BITS;
    if page == 0u { return; }
    for (var vector = 0u; vector < PAGE_VECTORS; vector++) { pages[page * PAGE_VECTORS + vector] = vec4(0u); }
    queues.words[FREE_AT + u32(atomicAdd(&queues.free_pages, 1))] = page;
}
