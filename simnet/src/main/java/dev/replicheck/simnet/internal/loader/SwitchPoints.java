package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import dev.replicheck.simnet.internal.agent.Code;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Marks the places in one method where its thread may be preempted: where threads synchronise, and the plain ones,
 * where they would race if they shared a field, an array or an object of the JDK. There are none inside the JDK, so each
 * of its calls is one step unless it blocks. That keeps what the JDK does only once for a JVM out of the choices.
 */
final class SwitchPoints {
    /** A table that fills a whole method has no races, and no room for more code. */
    private static final int LONGEST_METHOD = 6_000;

    private static final List<String> SYNCHRONISING = List.of(
            "java/util/concurrent/",
            "java/lang/invoke/VarHandle",
            "java/util/Vector",
            "java/util/Stack",
            "java/util/Hashtable",
            "java/util/Timer",
            "java/lang/StringBuffer",
            "java/io/PrintStream",
            "java/nio/channels/");
    private static final List<String> THREAD_CONFINED =
            List.of("java/util/concurrent/TimeUnit", "java/util/concurrent/ThreadLocalRandom");
    private static final List<String> COLLECTIONS = List.of(
            "java/util/Map",
            "java/util/Set",
            "java/util/List",
            "java/util/Queue",
            "java/util/Deque",
            "java/util/SortedMap",
            "java/util/SortedSet",
            "java/util/NavigableMap",
            "java/util/NavigableSet",
            "java/util/Collection");
    private static final List<String> MUTABLE =
            List.of("java/util/", "java/io/", "java/net/", "java/nio/", "java/text/", "java/lang/StringBuilder");

    private final MethodNode method;
    private final boolean wanted;

    /** Whether stores are most likely filling an array that no other thread has seen. */
    private boolean filling;

    SwitchPoints(MethodNode method) {
        this.method = method;
        wanted = !method.name.equals("<clinit>") && method.instructions.size() < LONGEST_METHOD;
    }

    void mark(FieldInsnNode use, FieldNode field) {
        boolean constructing = use.getOpcode() == PUTFIELD && method.name.equals("<init>");
        if ((field.access & ACC_VOLATILE) != 0) {
            before(use, "switchPoint");
        } else if ((field.access & (ACC_FINAL | ACC_SYNTHETIC)) == 0 && !constructing) {
            before(use, "plainSwitchPoint");
        }
    }

    /** Marks the uses of arrays, but not of bytes or characters, which come in bulk. */
    void markIfOnAnArray(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == NEWARRAY || opcode == ANEWARRAY) {
            filling = true;
        } else if ((opcode >= IALOAD && opcode <= AALOAD) || (opcode >= IASTORE && opcode <= AASTORE && !filling)) {
            filling = false;
            before(instruction, "plainSwitchPoint");
        } else if (wanted && opcode == BALOAD && instruction.getPrevious().getOpcode() == ICONST_0) {
            // A flag that a lambda has captured. Its store looks like a coverage probe, which must change no run.
            method.instructions.insert(instruction, Code.probe("plainSwitchPoint"));
        }
    }

    /** {@code owner} is the class that has the method, if the call names a program's subclass of it. */
    void mark(MethodInsnNode call, String owner) {
        if (!wanted || call.name.equals("<init>")) {
            return;
        }
        if (synchronises(owner, call.name)) {
            before(call, "switchPoint");
        } else if (call.getOpcode() == INVOKEINTERFACE && COLLECTIONS.contains(owner)) {
            method.instructions.insertBefore(call, touchReceiver(call));
        } else if (call.name.equals("start") && owner.equals("java/lang/Thread")) {
            method.instructions.insert(call, Code.probe("switchPoint"));
        } else if (owner.equals("java/nio/file/Files")
                || (call.getOpcode() != INVOKESTATIC && MUTABLE.stream().anyMatch(owner::startsWith))) {
            before(call, "plainSwitchPoint");
        }
    }

    private void before(AbstractInsnNode instruction, String probe) {
        if (wanted) {
            method.instructions.insertBefore(instruction, Code.probe(probe));
        }
    }

    private static boolean synchronises(String owner, String name) {
        return switch (owner) {
            case "sun/misc/Unsafe" -> name.matches("compareAnd.*|getAnd.*|putOrdered.*|.*Volatile");
            case "java/lang/Thread" -> name.matches("interrupt|interrupted|isInterrupted|isAlive|getState|activeCount");
            default ->
                (owner.startsWith("java/io/") && (name.equals("available") || name.equals("ready")))
                        || (SYNCHRONISING.stream().anyMatch(owner::startsWith) && !THREAD_CONFINED.contains(owner));
        };
    }

    /** The receiver lies under the arguments, which wait in spare locals meanwhile. */
    private InsnList touchReceiver(MethodInsnNode call) {
        InsnList code = Code.of(new InsnNode(DUP), Code.probeOfObject("touch"));
        int slot = method.maxLocals;
        for (Type argument : Type.getArgumentTypes(call.desc)) {
            code.insert(new VarInsnNode(argument.getOpcode(ISTORE), slot));
            code.add(new VarInsnNode(argument.getOpcode(ILOAD), slot));
            slot += argument.getSize();
        }
        return code;
    }
}
