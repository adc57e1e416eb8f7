// The library's messages name its C options. These are their names in JavaScript.

const camel = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const LIMITS: Record<string, string> = {
  'file size': 'fileBytes',
  memory: 'memoryBytes',
  'image size': 'imageBytes',
  key: 'keys',
  node: 'nodes',
  depth: 'depth',
};

/** Each pattern is tied to an end of the message, so that a quoted name is left as it is. */
export function inJavaScriptTerms(message: string): string {
  return message
    .replace(/set sinew_load_options\.allow_outside, [^"]*$/, 'set the option allowOutside')
    .replace(
      / is past the ([a-z ]+) limit of \d+[ a-zA-Z]*$/,
      (all, limit: string) => `${all} (the option limits.${LIMITS[limit]})`,
    )
    .replace(/so link sinew_motion and create [^"]*$/, "so import everything from 'sinew/full'")
    .replace(/sinew_motion; set [^"]*$/, "sinew_motion, so import everything from 'sinew/tools'")
    .replace(/load it from its file, [^"]*$/, 'use loadGraph')
    .replace(/^event_capacity/, camel)
    .replace(/ is NULL$/, ' is missing');
}
