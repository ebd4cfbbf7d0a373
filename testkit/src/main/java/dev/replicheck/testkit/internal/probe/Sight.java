package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.testkit.internal.ledger.Audiences;
import dev.replicheck.testkit.internal.ledger.Copy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which clients may see which of an entity's fields, as its authority says.
 *
 * @param restricted the viewers of each field that is not for everyone
 */
record Sight(
        ClusterWatch cluster, FieldLayout layout, @Nullable String owner, Map<Integer, Viewers> restricted)
        implements Audiences {
    static Sight of(ClusterWatch cluster, FieldLayout layout, CopyView authority) {
        Map<Integer, Viewers> restricted = new HashMap<>();
        for (FieldInfo field : layout.fields()) {
            Viewers viewers = authority.viewers(field.id());
            if (!viewers.equals(Viewers.EVERYONE)) {
                restricted.put(field.id(), viewers);
            }
        }
        return new Sight(cluster, layout, restricted.isEmpty() ? null : authority.owner(), Map.copyOf(restricted));
    }

    boolean maySee(String player, int field) {
        Viewers viewers = restricted.get(field);
        return viewers == null || viewers.includes(player, owner);
    }

    List<Integer> hiddenVariables(String player) {
        return restricted.keySet().stream()
                .filter(field -> !maySee(player, field))
                .sorted()
                .toList();
    }

    @Override
    public boolean shows(Copy copy, Object key) {
        return shows(copy, layout.field(((Slot) key).field()));
    }

    @Override
    public List<String> hiddenFrom(Copy copy) {
        return layout.fields().stream()
                .filter(field -> !shows(copy, field))
                .map(field -> layout.name(field.id()))
                .toList();
    }

    private boolean shows(Copy copy, FieldInfo field) {
        NodeWatch node = cluster.node(copy.node());
        String player = node == null ? null : node.player();
        return node == null || player == null || (field.keys() == null ? maySee(player, field.id()) : node.getsMaps());
    }
}
