package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What must be known of a class to rewrite the classes that use it, read from its file.
 *
 * @param resets whether its static state is made anew for each process; see {@link StaticsRewriter}
 */
record ClassFacts(
        String name,
        @Nullable String parent,
        List<String> interfaces,
        boolean isInterface,
        List<FieldNode> fields,
        List<String> methods,
        boolean resets) {

    /** {@code own} says whether a process has its own copy of the class. */
    static ClassFacts read(byte[] bytes, boolean own) {
        ClassReader reader = new ClassReader(bytes);
        boolean isEnum = (reader.getAccess() & ACC_ENUM) != 0;
        boolean isInterface = (reader.getAccess() & ACC_INTERFACE) != 0;
        ClassNode type = new ClassNode();
        int code = own && (isEnum || isInterface) ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE;
        reader.accept(type, ClassReader.SKIP_DEBUG | code);
        boolean resets =
                own && hasStatics(type) && !(isEnum && isPlainEnum(type)) && !(isInterface && lacksFrames(type));
        List<String> methods = type.methods.stream().map(method -> method.name).toList();
        return new ClassFacts(type.name, type.superName, type.interfaces, isInterface, type.fields, methods, resets);
    }

    @Nullable
    FieldNode field(String fieldName) {
        for (FieldNode field : fields) {
            if (field.name.equals(fieldName)) {
                return field;
            }
        }
        return null;
    }

    /** Whether a field is static, and not a constant that the JVM sets. */
    static boolean isState(FieldNode field) {
        return (field.access & ACC_STATIC) != 0 && (field.value == null || (field.access & ACC_FINAL) == 0);
    }

    private static boolean hasStatics(ClassNode type) {
        return type.fields.stream().anyMatch(ClassFacts::isState)
                || type.methods.stream().anyMatch(method -> method.name.equals("<clinit>"));
    }

    /** An enum that cannot change keeps its constants, which the JDK's caches of annotations hold on to. */
    private static boolean isPlainEnum(ClassNode type) {
        for (FieldNode field : type.fields) {
            boolean immutable = Type.getType(field.desc).getSort() < Type.ARRAY
                    || field.desc.equals("Ljava/lang/String;")
                    || field.desc.equals("Ljava/lang/Class;")
                    || (field.access & (ACC_ENUM | ACC_SYNTHETIC)) != 0;
            if (!immutable || (field.access & ACC_FINAL) == 0) {
                return false;
            }
        }
        for (MethodNode method : type.methods) {
            if (method.name.startsWith("<")) {
                for (AbstractInsnNode instruction : method.instructions) {
                    String used = instruction instanceof MethodInsnNode call
                            ? call.owner
                            : instruction instanceof FieldInsnNode field ? field.owner : type.name;
                    if (!used.startsWith(type.name) && !used.matches("java/lang/(Enum|String|Class)")) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** An interface needs a newer format to have a static method, and that format needs frames where code jumps. */
    private static boolean lacksFrames(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if ((type.version & 0xffff) < V1_6 && instruction instanceof JumpInsnNode) {
                    return true;
                }
            }
        }
        return false;
    }
}
