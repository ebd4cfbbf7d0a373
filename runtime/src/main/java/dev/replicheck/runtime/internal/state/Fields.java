package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.FieldData;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** All the replicated fields of one copy, over its chunks. */
final class Fields {
    private static final int MAX_CHUNKS = 128;
    private static final int MAX_STATE_BYTES = 16 << 20;
    private static final int MAX_PERSISTED_MAP_BYTES = 65_535;

    private final List<Chunk> chunks;
    // The first chunk's fields by id, which spares most changes the way through the chunk.
    private final Slot[] first;
    private final List<Slot> all = new ArrayList<>();
    private final List<VariableSlot<?>> variables = new ArrayList<>();
    private final List<VariableSlot<?>> sampled = new ArrayList<>(0);
    private final List<MapSlot<?, ?>> maps = new ArrayList<>();

    Fields(List<Chunk> chunks) {
        this.chunks = chunks;
        first = chunks.isEmpty() ? new Slot[0] : chunks.get(0).slots().toArray(new Slot[0]);
        for (Chunk chunk : chunks) {
            for (Slot slot : chunk.slots()) {
                all.add(slot);
                if (slot instanceof VariableSlot<?> variable) {
                    (variable.traits().unreliable() ? sampled : variables).add(variable);
                } else {
                    maps.add((MapSlot<?, ?>) slot);
                }
            }
        }
    }

    /** Throws unless every state that the fields can reach can be sent, and saved if it is to be. */
    void requireValid(String entity, boolean persistent) {
        long maxBytes = all.stream().mapToLong(Slot::maxBytes).sum();
        if (chunks.size() > MAX_CHUNKS || maxBytes > MAX_STATE_BYTES) {
            throw new IllegalStateException("'" + entity + "' has " + chunks.size() + " chunks whose fields could take "
                    + maxBytes + " bytes. The limits are " + MAX_CHUNKS + " and " + MAX_STATE_BYTES);
        }
        Set<String> saved = new HashSet<>();
        for (Slot slot : all) {
            if (slot.layout().needsPersistentEntity() && !persistent) {
                throw new IllegalStateException(slot.name() + " is marked @Persist, but '" + entity
                        + "' has no PersistentEntity component. Add one, for example with Spawn.persistent()");
            }
            if (slot.layout().persisted() && slot.maxBytes() > MAX_PERSISTED_MAP_BYTES) {
                throw new IllegalStateException(slot.name() + " is marked @Persist with a limit of " + slot.maxBytes()
                        + " bytes, but a persisted map must stay under 64 KB (65,536 bytes)");
            }
            if (slot.layout().persisted() && persistent && !saved.add(slot.name())) {
                throw new IllegalStateException("'" + entity + "' would save two fields as " + slot.name());
            }
        }
    }

    List<Slot> all() {
        return all;
    }

    List<VariableSlot<?>> sampled() {
        return sampled;
    }

    List<VariableSlot<?>> variables() {
        return variables;
    }

    Slot slot(int id) {
        return id >= 0 && id < first.length ? first[id] : member(id, Chunk::slots, "field");
    }

    RpcSlot rpc(int id) {
        return member(id, Chunk::rpcs, "RPC");
    }

    List<FieldData> whole() {
        List<FieldData> data = new ArrayList<>(all.size());
        all.forEach(slot -> data.add(slot.whole()));
        return data;
    }

    /** Adds every variable to {@code changes} if any has changed, and returns whether it did. */
    boolean takeVariables(List<FieldData> changes) {
        boolean changed = false;
        for (VariableSlot<?> variable : variables) {
            changed |= variable.isUnsent();
        }
        if (changed) {
            for (VariableSlot<?> variable : variables) {
                changes.add(variable.whole());
                variable.seal();
            }
        }
        return changed;
    }

    void takeMaps(List<FieldData> changes) {
        for (MapSlot<?, ?> map : maps) {
            FieldData change = map.changes();
            if (change != null) {
                changes.add(change);
            }
            map.seal();
        }
    }

    void takeSampled(List<FieldData> changes) {
        for (VariableSlot<?> variable : sampled) {
            if (variable.isUnsent()) {
                changes.add(variable.whole());
                variable.seal();
            }
        }
    }

    /**
     * Decodes all incoming fields, and only then applies them.
     *
     * @param allVariables whether a variable that is absent goes back to its default
     */
    void apply(List<FieldData> incoming, boolean allVariables, Arrival arrival) {
        if (incoming.size() == 1 && !allVariables) {
            slot(incoming.get(0).id()).stage(incoming.get(0), arrival).run();
            return;
        }
        List<Runnable> steps = new ArrayList<>(incoming.size());
        List<VariableSlot<?>> absent = allVariables ? new ArrayList<>(variables) : List.of();
        for (FieldData data : incoming) {
            Slot slot = slot(data.id());
            steps.add(slot.stage(data, arrival));
            if (allVariables) {
                absent.remove(slot);
            }
        }
        absent.forEach(variable -> steps.add(variable.stageHidden(arrival)));
        steps.forEach(Runnable::run);
    }

    private <T> T member(int id, Function<Chunk, List<T>> members, String what) {
        int chunk = id / ChunkLayout.MAX_MEMBERS;
        int index = id % ChunkLayout.MAX_MEMBERS;
        List<T> candidates = id >= 0 && chunk < chunks.size() ? members.apply(chunks.get(chunk)) : List.of();
        if (index < 0 || index >= candidates.size()) {
            throw new MalformedDataException("The entity has no " + what + " with the id " + id);
        }
        return candidates.get(index);
    }
}
