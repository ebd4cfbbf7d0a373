package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a snapshot or a delta gives away, whoever gets it. A gateway sends one to many clients, and it is read once. */
final class SentState {
    final Envelope envelope;
    final Version version;
    final @Nullable EntityWatch entity;
    final boolean hasRpcs;

    /** Its fields that are not for everyone. */
    final List<WatchedField> secrets = new ArrayList<>();

    /** One of its maps, which a client of the old protocol must not get. */
    @Nullable
    WatchedField map;

    boolean namesPlayers;

    SentState(ClusterWatch cluster, Envelope envelope, List<FieldData> fields, List<RpcEvent> rpcs) {
        this.envelope = envelope;
        version = EntityWatch.versionOf(envelope.version());
        entity = cluster.entity(envelope.id());
        hasRpcs = !rpcs.isEmpty();
        for (int i = 0; hasRpcs && i < rpcs.size(); i++) {
            namesPlayers |= !rpcs.get(i).viewers().players().isEmpty();
        }
        BuildFields sender = entity == null ? null : entity.leaderIn(version.epoch());
        for (int i = 0, count = fields.size(); i < count; i++) {
            FieldData data = fields.get(i);
            namesPlayers |= !data.viewers().players().isEmpty();
            WatchedField field = sender == null || data.kind() == FieldKind.HIDDEN ? null : sender.withId(data.id());
            if (field != null && field.audience != Audience.EVERYONE) {
                secrets.add(field);
            }
            if (field != null && field.keys != null) {
                map = field;
            }
        }
    }
}
