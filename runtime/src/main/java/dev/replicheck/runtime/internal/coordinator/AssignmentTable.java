package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.record.DirectoryRows.AssignmentRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.wire.AssignmentMessage;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Assignment;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Local;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Served;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Survey;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a session's home is told to look after its player: at first, and again when that needs doing anew.
 *
 * <p>The first entity that the home spawns for the player is taken for the avatar. While there is none, each new home is
 * told. An avatar that is not saved counts wherever it has moved: a home is told again just when that one is lost with its
 * worker. Otherwise it is told again when the home goes, unless that has handed everything over.
 */
final class AssignmentTable {
    private static final EntityId NO_AVATAR = new EntityId(0);

    private final Journal journal;
    private final ConnectedNodes nodes;
    private final Directory directory;

    // A session has none until something has been spawned for it.
    private final Map<String, AssignmentRow> rows = new HashMap<>();

    AssignmentTable(Journal journal, ConnectedNodes nodes, Directory directory) {
        this.journal = journal;
        this.nodes = nodes;
        this.directory = directory;
    }

    void load(AssignmentRow row) {
        rows.put(row.player(), row);
    }

    void onSessionEnded(String player) {

        AssignmentRow row = rows.remove(player);
        if (row != null) {
            journal.remove(row);
        }
    }

    void onMessage(ConnectedNode worker, AssignmentMessage message, Function<String, @Nullable Session> sessions) {
        if (message instanceof Served served) {
            Assignment assignment = served.assignment();
            Session session = sessions.apply(assignment.player());
            if (session != null && assignment.isSameAs(dueOf(session))) {
                put(new AssignmentRow(assignment.player(), assignment.round(), served.avatar()));
            }
        } else if (message instanceof Survey survey) {
            worker.tell(directory.survey(worker, survey.players()));
        } else if (message instanceof Local local) {
            directory.markLocal(worker, local);
        } else {
            throw Peer.unexpected(message);
        }
    }

    void remind(ConnectedNode worker, List<Session> sessions) {
        for (Session session : sessions) {
            if (session.home() == worker.incarnation) {
                assign(session);
            }
        }
    }

    /** Hears that a lease has ended, while the directory still shows what that worker had. */
    void onRevoked(int incarnation, boolean voluntary, List<Session> sessions) {
        boolean handedAllOver = voluntary && !directory.hasLiveEntitiesOn(incarnation);
        for (Session session : sessions) {
            AssignmentRow row = rows.get(session.player());
            if (row == null || row.avatar().equals(NO_AVATAR)) {
                continue;
            }
            EntityRow avatar = directory.row(row.avatar());
            boolean isHomeLost = session.home() == incarnation && !handedAllOver;
            if ((avatar == null || avatar.outlivesItsWorker()) ? isHomeLost : avatar.worker() == incarnation) {
                put(new AssignmentRow(row.player(), row.round() + 1, NO_AVATAR));
                assign(session);
            }
        }
    }

    /** Tells a session's home, if that is due. */
    void assign(Session session) {
        Assignment due = dueOf(session);
        ConnectedNode home = nodes.worker(session.home());
        if (due != null && home != null) {
            home.tell(due);
        }
    }

    private @Nullable Assignment dueOf(Session session) {
        AssignmentRow row = rows.get(session.player());
        return row == null || row.avatar().equals(NO_AVATAR)
                ? new Assignment(session.player(), session.id(), row == null ? 0 : row.round())
                : null;
    }

    private void put(AssignmentRow row) {
        load(row);
        journal.put(row);
    }
}
