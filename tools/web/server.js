// Calls to the command that serves the page. They lie beside this script, under the token.

/**
 * @param {string} name
 * @param {string} body
 * @param {Record<string, number>} numbers
 */
export async function call(name, body = "", numbers = {}) {
  const url = new URL(name, import.meta.url);
  for (const [key, value] of Object.entries(numbers)) url.searchParams.set(key, String(value));
  const response = await fetch(url, { method: "POST", body }).catch(() => {
    throw new Error("nupi does not answer. If it was stopped, start it again and open its new address.");
  });
  if (!response.ok) throw new Error((await response.text()) || response.statusText);
  return response;
}
