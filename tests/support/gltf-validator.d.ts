// The package ships no types.
declare module 'gltf-validator' {
    export interface Issue {
        code: string;
        message: string;
        pointer?: string;
        /** 0 is an error, 1 a warning, and the rest are remarks. */
        severity: number;
    }
    export function validateBytes(
        bytes: Uint8Array,
        options: { maxIssues: number; externalResourceFunction(uri: string): Promise<Uint8Array> },
    ): Promise<{ issues: { messages: Issue[] } }>;
}
