//! Prints the JSON Schema from which the types of the scripts are made.

fn main() {
    println!("{:#}", puzzlepipe_web::reply_schema().as_value());
}
