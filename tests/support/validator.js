// The Khronos glTF validator.
import validator from 'gltf-validator';

/**
 * The errors and warnings about a GLB file. It may name no other file.
 * @param {Uint8Array} bytes
 */
export async function complaints(bytes) {
    const report = await validator.validateBytes(new Uint8Array(bytes), {
        maxIssues: 0,
        externalResourceFunction: () => Promise.reject(new Error('the file is not self-contained')),
    });
    return report.issues.messages.filter((issue) => issue.severity <= 1);
}
