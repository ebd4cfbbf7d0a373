package dev.replicheck.simnet.internal.agent;

import static org.objectweb.asm.Opcodes.*;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Edits that the JDK's classes and programs' classes share. None needs to compute a stack map frame, which would load
 * classes. Methods are read with their frames expanded.
 */
public final class Code {
    /** The internal name of the {@link Bridge}'s copy. Each copy of Replicheck in a JVM has its own. */
    public static final String BRIDGE = freeName();

    static final Type OBJECT = Type.getObjectType("java/lang/Object");

    private Code() {}

    private static String freeName() {
        String name = "java.lang.Replicheck";
        for (int copy = 2; Class.forName(Object.class.getModule(), name) != null; copy++) {
            name = "java.lang.Replicheck" + copy;
        }
        return name.replace('.', '/');
    }

    /** A call of one of the {@link Bridge}'s methods that takes and returns nothing. */
    public static MethodInsnNode probe(String name) {
        return probe(name, "()V");
    }

    public static MethodInsnNode probe(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, BRIDGE, name, descriptor, false);
    }

    public static MethodInsnNode probeOfObject(String name) {
        return probe(name, "(Ljava/lang/Object;)V");
    }

    public static InsnList of(AbstractInsnNode... instructions) {
        InsnList list = new InsnList();
        for (AbstractInsnNode instruction : instructions) {
            list.add(instruction);
        }
        return list;
    }

    /** Pushes the object that a synchronized method locks. */
    public static AbstractInsnNode monitorOf(String owner, MethodNode method) {
        return (method.access & ACC_STATIC) != 0
                ? new LdcInsnNode(Type.getObjectType(owner))
                : new VarInsnNode(ALOAD, 0);
    }

    /** Runs {@code enter} first, and the probe {@code exit} however the method then ends. Not for constructors. */
    public static void around(MethodNode method, InsnList enter, String exit) {
        InsnList code = method.instructions;
        for (AbstractInsnNode instruction : code.toArray()) {
            if (isReturn(instruction)) {
                code.insertBefore(instruction, probe(exit));
            }
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        enter.add(start);
        code.insert(enter);
        FrameNode frame = new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        code.add(of(handler, frame, probe(exit), new InsnNode(ATHROW)));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    public static boolean isHashCall(int opcode, String owner, String name, String descriptor) {
        return opcode == INVOKESTATIC
                ? name.equals("identityHashCode") && owner.equals("java/lang/System")
                : name.equals("hashCode") && descriptor.equals("()I") && !owner.equals("java/lang/String");
    }

    /** Lets the simulation replace the result of a hash call. */
    public static void filterHash(MethodNode method, MethodInsnNode call) {
        method.instructions.insertBefore(call, new InsnNode(DUP));
        method.instructions.insert(call, probe("hashOf", "(Ljava/lang/Object;I)I"));
    }

    /** As the other, for a method reference such as {@code Object::hashCode}. Leaves any other as it is. */
    public static void filterHash(InvokeDynamicInsnNode reference) {
        if (reference.bsm.getName().equals("metafactory")
                && reference.bsmArgs[1] instanceof Handle target
                && (target.getTag() == H_INVOKEVIRTUAL || target.getTag() == H_INVOKEINTERFACE)
                && isHashCall(INVOKEVIRTUAL, target.getOwner(), target.getName(), target.getDesc())) {
            retarget(reference, "hashCodeOf", "(Ljava/lang/Object;)I", true);
        }
    }

    /** Makes a method reference name one of the bridge's methods, which takes any receiver as its first argument. */
    static void retarget(InvokeDynamicInsnNode reference, String name, String descriptor, boolean hasReceiver) {
        reference.bsmArgs = reference.bsmArgs.clone();
        reference.bsmArgs[1] = new Handle(H_INVOKESTATIC, BRIDGE, name, descriptor, false);
        Type[] captured = Type.getArgumentTypes(reference.desc);
        if (hasReceiver && captured.length > 0) {
            // A captured argument must have the very type of its parameter.
            captured[0] = Type.getArgumentTypes(descriptor)[0];
            reference.desc = Type.getMethodDescriptor(Type.getReturnType(reference.desc), captured);
        }
    }

    /** Makes a handler throw at once in a process that has ended. */
    public static void guardHandler(MethodNode method, LabelNode handler) {
        InsnList code = method.instructions;
        AbstractInsnNode first = handler;
        while (first.getOpcode() < 0) {
            first = first.getNext();
        }
        if (first.getOpcode() == NEW) {
            // Frames name a new object by the label just before it.
            return;
        }
        LabelNode before = new LabelNode();
        LabelNode after = new LabelNode();
        code.insertBefore(first, of(before, probe("unwindIfEnded"), after));
        // A compiler's handlers may cover themselves, and would catch that throw for ever.
        int at = code.indexOf(before);
        for (ListIterator<TryCatchBlockNode> blocks = method.tryCatchBlocks.listIterator(); blocks.hasNext(); ) {
            TryCatchBlockNode block = blocks.next();
            if (code.indexOf(block.start) < at && at < code.indexOf(block.end) && code.indexOf(block.handler) < at) {
                blocks.remove();
                if (hasCode(block.start, before)) {
                    blocks.add(new TryCatchBlockNode(block.start, before, block.handler, block.type));
                }
                if (hasCode(after, block.end)) {
                    blocks.add(new TryCatchBlockNode(after, block.end, block.handler, block.type));
                }
            }
        }
    }

    /** The method's handlers, each once: all, or only those that name {@code Throwable} or {@code Error}. */
    public static List<LabelNode> handlers(MethodNode method, boolean all) {
        List<LabelNode> handlers = new ArrayList<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if ((all || catchesErrors(block.type)) && !handlers.contains(block.handler)) {
                handlers.add(block.handler);
            }
        }
        return handlers;
    }

    static boolean catchesErrors(@Nullable String type) {
        return "java/lang/Throwable".equals(type) || "java/lang/Error".equals(type);
    }

    static boolean isReturn(AbstractInsnNode instruction) {
        return instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN;
    }

    static InsnList cast(Type from, Type to) {
        return isReference(to) && !from.equals(to) ? of(new TypeInsnNode(CHECKCAST, to.getInternalName())) : of();
    }

    static boolean isReference(Type type) {
        return type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY;
    }

    private static boolean hasCode(AbstractInsnNode from, AbstractInsnNode to) {
        for (AbstractInsnNode node = from; node != to; node = node.getNext()) {
            if (node.getOpcode() >= 0) {
                return true;
            }
        }
        return false;
    }

    /** The file of a class that is loaded. */
    static byte[] fileOf(Class<?> type) {
        String file = type.getName().replace('.', '/') + ".class";
        try (InputStream in = type.getModule().getResourceAsStream(file)) {
            if (in == null) {
                throw new FileNotFoundException(file);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] bytesOf(ClassNode type, int flags) {
        ClassWriter writer = new ClassWriter(flags);
        type.accept(writer);
        return writer.toByteArray();
    }
}
