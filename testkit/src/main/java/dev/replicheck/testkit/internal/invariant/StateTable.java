package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity's values by key, where null means absent.
 *
 * <p>It is a hash table of its own so that it can hand out its cells. A change of a copy is noted, read, compared and
 * matched with its event in one cell, which is looked up once.
 */
public final class StateTable {
    /** The place of one key. Only a copy's own contents use more than the value. */
    public static final class Cell {
        StateKey key;

        @Nullable
        Object value;

        /** Whether it is part of the version that is being applied. Such cells are chained. */
        boolean isStaged;

        @Nullable
        Cell nextStaged;

        /** Whether listeners have yet to hear of a change, and if so the value that they know. */
        boolean owesEvent;

        @Nullable
        Object told;

        /** Whether a reading of the whole copy has come by. */
        boolean isSeen;

        Cell(StateKey key) {
            this.key = key;
        }

        public StateKey key() {
            return key;
        }

        public @Nullable Object value() {
            return value;
        }
    }

    /** Open addressing, at most half full. The cell of a removed entry stays until the table is next rebuilt. */
    @Nullable
    Cell[] cells;

    /** How many keys have a value, to be read only. */
    public int size;

    private int used;

    public StateTable() {
        this(16);
    }

    /** The capacity is a power of two. */
    StateTable(int capacity) {
        cells = new Cell[capacity];
    }

    StateTable(StateTable original) {
        this(original.cells.length);
        for (Cell cell : original.cells) {
            if (cell != null && cell.value != null) {
                set(cell(cell.key), cell.value);
            }
        }
    }

    public @Nullable Object get(StateKey key) {
        Cell cell = find(key);
        return cell == null ? null : cell.value;
    }

    /** Returns the value that the key had. One that is present stays as the build that first set it declares it. */
    public @Nullable Object put(StateKey key, @Nullable Object value) {
        Cell cell = cell(key);
        if (cell.value == null) {
            cell.key = key;
        }
        return set(cell, value);
    }

    /** The keys that have a value. */
    public List<StateKey> keys() {
        List<StateKey> keys = new ArrayList<>(size);
        for (Cell cell : cells) {
            if (cell != null && cell.value != null) {
                keys.add(cell.key);
            }
        }
        return keys;
    }

    @Nullable
    Cell find(StateKey key) {
        @Nullable Cell[] table = cells;
        for (int i = key.hash; ; i++) {
            Cell cell = table[i & (table.length - 1)];
            if (cell == null || cell.key == key || (cell.key.hash == key.hash && cell.key.equals(key))) {
                return cell;
            }
        }
    }

    /** The key's cell, made if need be. That of a map's entry lasts only while it has a value or is part of a change. */
    public Cell cell(StateKey key) {
        Cell cell = cells[key.hash & (cells.length - 1)];
        cell = cell == null || cell.key == key ? cell : find(key);
        if (cell != null) {
            return cell;
        }
        if (2 * used >= cells.length) {
            rebuild();
        }
        return add(new Cell(key));
    }

    @Nullable
    Object set(Cell cell, @Nullable Object value) {
        Object before = cell.value;
        cell.value = value;
        if (before == null || value == null) {
            size += (value == null ? 0 : 1) - (before == null ? 0 : 1);
        }
        return before;
    }

    private Cell add(Cell cell) {
        int i = cell.key.hash;
        while (cells[i & (cells.length - 1)] != null) {
            i++;
        }
        cells[i & (cells.length - 1)] = cell;
        used++;
        return cell;
    }

    private void rebuild() {
        List<Cell> kept = new ArrayList<>(used);
        for (Cell cell : cells) {
            if (cell != null && (cell.value != null || cell.key.entry == null || cell.isStaged || cell.owesEvent)) {
                kept.add(cell);
            }
        }
        // At most a third full, so that keys which come and go do not soon cause the next rebuild.
        cells = new Cell[kept.size() < 16 ? 64 : 2 * Integer.highestOneBit(3 * kept.size())];
        used = 0;
        kept.forEach(this::add);
    }
}
