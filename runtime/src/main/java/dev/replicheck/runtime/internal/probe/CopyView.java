package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.List;

/** Leads to the public objects of one copy of an entity, and names its place in the cluster. It changes nothing. */
public interface CopyView {
    Entity entity();

    /** Returns the behaviours and explicit chunks. */
    List<Object> chunks();

    /** Returns the fields in the order of their ids. */
    List<DeclaredField> fields();

    /** Returns the last version that this copy published or applied. Its sequence is 0 until an epoch has opened. */
    EntityVersion version();

    /** Returns the node that holds the copy. */
    Node node();

    /** Returns that node as the maker of calls. */
    Caller caller();

    boolean isPersistent();

    /** Returns whether a write would be accepted at this instant. */
    boolean canWrite();

    /** Returns whether game code says of every chunk that it is migratable. */
    boolean canMigrate();

    /** Returns the players last given to a variable's {@code showTo}, for which game code has no getter. */
    List<String> chosen(int field);

    /** Returns the name of an RPC, such as {@code Inventory.give}. */
    String rpcName(int rpc);

    /** Returns the number of listeners on all fields, apart from those that the probe added when the copy was made. */
    int listenerCount();
}
